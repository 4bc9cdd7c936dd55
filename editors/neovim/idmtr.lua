-- idmtr for Neovim 0.7 or later. Copy this file to the `plugin` folder in `:echo stdpath("config")`.
local config = { name = "idmtr", cmd = { "idmtr", "lsp" } }
local client_id

local by_extension = {
  mtr = "mtr", skin = "mtr", prt = "mtr", guide = "mtr", gui = "idgui", vfp = "arb", vp = "arb", fp = "arb",
  glslvp = "glsl", glslfp = "glsl",
}
local is_glsl = { vs = true, fs = true, gs = true, glsl = true }
local comments = { mtr = "// %s", idgui = "// %s", glsl = "// %s", arb = "# %s" }

-- The games ignore case in names, so this does too.
local function filetype_of(file)
  local path = file:lower():gsub("\\", "/")
  local extension = path:match("%.(%w+)$")
  if path:match("/def/.*%.def$") then return "mtr" end
  if is_glsl[extension] and path:match("/glprogs/") then return "glsl" end
  return by_extension[extension]
end

local function running_client()
  local client = client_id and vim.lsp.get_client_by_id(client_id)
  if client and not client.is_stopped(client) then return client end
end

-- Starts the server, also if it has stopped.
local function attach(buffer)
  if vim.fn.executable(config.cmd[1]) == 0 then
    vim.notify_once("idmtr is not on the PATH", vim.log.levels.WARN)
    return
  end
  if not running_client() then
    client_id = (vim.lsp.start or vim.lsp.start_client)(config)
  end
  if client_id then vim.lsp.buf_attach_client(buffer, client_id) end
end

local function cursor(client)
  return vim.lsp.util.make_position_params(0, client.offset_encoding)
end

local function notify_cursor()
  local client = running_client()
  if client then vim.lsp.buf_notify(0, "idmtr/cursor", cursor(client)) end
end

local function preview()
  local client = running_client()
  if not client then
    vim.notify("idmtr is not running; :edit starts it again", vim.log.levels.ERROR)
    return
  end
  local at = cursor(client)
  local command = { command = "idmtr.preview", arguments = { at.textDocument.uri, at.position } }
  vim.lsp.buf_request(0, "workspace/executeCommand", command, function(problem)
    if problem then vim.notify(problem.message, vim.log.levels.ERROR) end
  end)
end

local group = vim.api.nvim_create_augroup("idmtr", {})
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  group = group,
  callback = function(event)
    local buffer = event.buf
    local filetype = filetype_of(vim.api.nvim_buf_get_name(buffer))
    if not filetype then return end
    vim.bo[buffer].filetype = filetype
    vim.bo[buffer].commentstring = comments[filetype]
    vim.bo[buffer].omnifunc = "v:lua.vim.lsp.omnifunc"
    vim.keymap.set("n", "gd", vim.lsp.buf.definition, { buffer = buffer })
    vim.keymap.set("n", "K", vim.lsp.buf.hover, { buffer = buffer })
    vim.api.nvim_buf_create_user_command(buffer, "IdmtrPreview", preview, {})
    vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
    vim.api.nvim_create_autocmd("CursorMoved", { group = group, buffer = buffer, callback = notify_cursor })
    attach(buffer)
  end,
})
