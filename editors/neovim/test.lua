-- Neovim as a real client, set up with the very lines in the docs. From the project's root, with
-- `rebuke` on the PATH: nvim --clean -l editors/neovim/test.lua

---@param what string
---@param done fun(): boolean
local function wait_for(what, done)
  assert(vim.wait(60000, done, 10), "gave up waiting for " .. what)
end

---@param line integer
---@param expected string
local function wait_for_line(line, expected)
  wait_for("the line `" .. expected .. "`", function()
    return vim.fn.getline(line) == expected
  end)
end

---@return vim.Diagnostic[]
local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local docs = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(loadstring(docs:match("```lua\n(.-)```")))()

local path = vim.fn.tempname() .. " é.turn"
local mistaken = 'card dc "Défi 💀";change dc=original+levle'
vim.fn.writefile({ "extends ua", mistaken }, path)
vim.cmd("filetype on")
vim.cmd.edit(vim.fn.fnameescape(path))

wait_for("a diagnostic", function()
  return #errors() > 0
end)
local problem = errors()[1]
assert(problem.code == "unknown-name", problem.message)
assert(mistaken:sub(problem.col + 1, problem.end_col) == "levle", "the wrong text is underlined")

vim.api.nvim_win_set_cursor(0, { 2, problem.col })
vim.lsp.buf.code_action({ apply = true })
wait_for_line(2, 'card dc "Défi 💀";change dc=original+level')
wait_for("the diagnostic to go", function()
  return #errors() == 0
end)

vim.lsp.buf.format({ timeout_ms = 60000 })
wait_for_line(2, 'card dc "Défi 💀"; change dc = original + level')

wait_for("a keyword to get its colour", function()
  local token = (vim.lsp.semantic_tokens.get_at_pos(0, 0, 0) or {})[1]
  return token ~= nil and token.type == "keyword"
end)

vim.fn.search("level", "w")
vim.lsp.buf.definition()
wait_for("the shipped parent to open", function()
  return vim.fn.expand("%:t") == "ua.turn"
end)
assert(vim.startswith(vim.fn.getline("."), "let level = ") and vim.bo.readonly)

vim.lsp.get_clients()[1]:stop()
wait_for("the server to stop", function()
  return #vim.lsp.get_clients() == 0
end)
print("Neovim got a diagnostic, applied its fix, formatted and coloured the file, and went to a definition.\n")
