-- Drives Neovim with editors/neovim/idmtr.lua loaded, on the game that tests/suite/editors.rs writes.
local function wait(what, holds)
  assert(vim.wait(60000, holds, 20), what)
end

local function steps()
  vim.o.hidden = true
  vim.notify = function() end
  wait("a diagnostic appears", function() return #vim.diagnostic.get(0) == 1 end)
  assert(vim.diagnostic.get(0)[1].lnum == 2, "it is on the misspelt line")

  vim.api.nvim_buf_set_lines(0, 2, 3, true, { "\ttranslu" })
  local at = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 2, character = 8 } }
  local _, answer = next(vim.lsp.buf_request_sync(0, "textDocument/completion", at, 60000))
  local matches = vim.lsp.util.text_document_completion_list_to_complete_items
    or vim.lsp.completion._lsp_to_complete_items
  local item = matches(answer.result, "translu")[1]
  assert(item.word == "translucent", "the keyword is completed")
  vim.api.nvim_buf_set_lines(0, 2, 3, true, { "\t" .. item.word })
  wait("the diagnostic clears", function() return #vim.diagnostic.get(0) == 0 end)

  vim.api.nvim_win_set_cursor(0, { 6, 8 })
  vim.cmd("normal gd")
  wait("it jumps to the table", function() return vim.fn.expand("%:t") == "tables.MTR" end)
  assert(vim.bo.filetype == "mtr" and vim.bo.commentstring == "// %s", "a name in capitals is known")

  -- Neovim reads semantic tokens from 0.9 on.
  if vim.lsp.semantic_tokens then
    wait("a keyword has its colour", function()
      local token = (vim.lsp.semantic_tokens.get_at_pos(0, 0, 1) or {})[1]
      return token and token.type == "keyword"
    end)
  end

  local client = (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
  client.rpc.notify("exit")
  wait("the server ends", function() return not vim.lsp.get_client_by_id(client.id) end)
  vim.cmd("edit glprogs/new.vfp")
  assert(vim.bo.filetype == "arb" and vim.bo.commentstring == "# %s", "a program is known")
  wait("a new server checks it", function() return #vim.diagnostic.get(0) == 1 end)
end

local passed, problem = pcall(steps)
io.stdout:write(passed and "done" or problem)
vim.cmd(passed and "quitall!" or "cquit!")
