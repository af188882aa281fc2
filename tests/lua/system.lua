-- What the tests need that differs between Windows and the rest.
local ffi = require("ffi")

local system = { windows = ffi.os == "Windows" }

ffi.cdef([[
int mkdir(const char *path, unsigned mode);
int symlink(const char *target, const char *path);
int _mkdir(const char *path);
int _rmdir(const char *path);
]])

---Returns whether it made a new one.
function system.make_folder(path)
  return (system.windows and ffi.C._mkdir(path) or ffi.C.mkdir(path, tonumber("700", 8))) == 0
end

---Its name is not ASCII, so that every test with a file also tests UTF-8 paths.
function system.make_temporary_folder()
  local parent = (os.getenv(system.windows and "TEMP" or "TMPDIR") or "/tmp"):gsub("\\", "/")
  for number = 1, 10000 do
    local path = ("%s/tephra-é火-%d"):format(parent, number)
    if system.make_folder(path) then return path end
  end
  error("cannot make a temporary folder in " .. parent)
end

---Removes a file or an empty folder.
function system.remove(path)
  return os.remove(path) or system.windows and ffi.C._rmdir(path) == 0
end

---Not on Windows, where it takes a privilege.
function system.link(target, path)
  assert(ffi.C.symlink(target, path) == 0, "cannot make the link " .. path)
  return path
end

function system.quote(word)
  if system.windows then return '"' .. word .. '"' end
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---Runs a program with its output in two files, and returns its exit status.
function system.execute(words, out, err)
  local quoted = {}
  for index, word in ipairs(words) do quoted[index] = system.quote(word) end
  if system.windows then quoted[1] = quoted[1]:gsub("/", "\\") end
  local line = ("%s >%s 2>%s"):format(table.concat(quoted, " "), system.quote(out), system.quote(err))
  if system.windows then return os.execute('"' .. line .. '"') end -- cmd.exe drops the outer quotes
  local pipe = assert(io.popen(line .. "; echo $?"))
  local status = pipe:read("*n")
  pipe:close()
  return status
end

---What a program wrote, with "\n" for the system's line end.
function system.text(bytes)
  return system.windows and bytes:gsub("\r\n", "\n") or bytes
end

return system
