-- idmtr for Neovim 0.7 or later. Copy this file to ~/.config/nvim/plugin/.
local client

local function notify_cursor()
  vim.lsp.buf_notify(0, "idmtr/cursor", vim.lsp.util.make_position_params(0, "utf-16"))
end

local function preview()
  local at = vim.lsp.util.make_position_params(0, "utf-16")
  local command = { command = "idmtr.preview", arguments = { at.textDocument.uri, at.position } }
  vim.lsp.buf_request(0, "workspace/executeCommand", command, function(problem)
    if problem then vim.notify(problem.message, vim.log.levels.ERROR) end
  end)
end

vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = { "*.mtr", "*.skin", "*.prt", "*/def/*.def", "*.guide", "*.gui", "*.vfp", "*.vp", "*.fp", "*/glprogs/*.{vs,fs,gs,glsl}" },
  callback = function(event)
    client = client or vim.lsp.start_client({ name = "idmtr", cmd = { "idmtr", "lsp" } })
    vim.lsp.buf_attach_client(event.buf, client)
    vim.bo[event.buf].omnifunc = "v:lua.vim.lsp.omnifunc"
    vim.keymap.set("n", "gd", vim.lsp.buf.definition, { buffer = event.buf })
    vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = event.buf })
    vim.api.nvim_buf_create_user_command(event.buf, "IdmtrPreview", preview, {})
    vim.api.nvim_create_autocmd("CursorMoved", { buffer = event.buf, callback = notify_cursor })
  end,
})
