-- Runs after the manual's set-up, and writes what Neovim itself shows as JSON.
local function await(what, condition)
  assert(vim.wait(60000, condition, 10), "timed out waiting for " .. what)
end

local function errors(buffer)
  return vim.diagnostic.get(buffer, { severity = vim.diagnostic.severity.ERROR })
end

vim.cmd.edit("shop/cart.py")
local code = vim.api.nvim_get_current_buf()
vim.api.nvim_buf_set_lines(code, 0, 0, true, { "import math", "import sys" })
await("a finding in a file that is not open", function() return #errors() > 0 end)
local seen = { marked = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(errors()[1].bufnr), ":.") }

vim.cmd.edit("guide.md")
local guide = vim.api.nvim_get_current_buf()
local found = errors(guide)[1]
seen.underlined =
  vim.api.nvim_buf_get_text(guide, found.lnum, found.col, found.end_lnum, found.end_col, {})[1]

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.lsp.buf.code_action({ context = { only = { "quickfix" } }, apply = true })
await("the fix", function() return vim.bo[guide].modified end)
await("the finding to go", function() return #errors() == 0 end)
seen.fixed = table.concat(vim.api.nvim_buf_get_lines(guide, 0, -1, true), "\n") .. "\n"

vim.lsp.buf.definition()
await("the jump", function() return vim.api.nvim_get_current_buf() == code end)
seen.definition = vim.api.nvim_get_current_line()

io.stdout:write(vim.json.encode(seen))
