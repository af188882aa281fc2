-- Samples in C: each is compiled with warnings as errors, linked with the shared library, and run.
local desk = require("desk")
local t = require("harness")

local MAIN = [[
#include "game.h"
%s
int main(void)
{
    tephra_world *world = begin_sample();
    {
%s
    }
    return end_sample(world);
}
]]
local BUILD = 'cc -std=c17 -Wall -Wextra -Wpedantic -Werror -Wno-unused -I "$ROOT/engine/include" '
  .. '-I "$ROOT/tests/docs" %s sample.c -L build -ltephra -lm %s -Wl,-rpath,"$BUILD" -o sample && ./sample'

---`page.declarations` holds the page's samples that stand outside a function, for those after them.
return function(sample, page)
  local words = sample.words
  local text = ("#line %d %q\n%s"):format(sample.line + 1, page.name, sample.text)
  if words.declarations then
    page.declarations = (page.declarations or "") .. text
    text = ""
  end
  t.file("sample.c", words.program and text or MAIN:format(page.declarations or "", text))
  desk.supply(words.program and text or text .. "content")
  desk.run(BUILD:format(words.display and "-include window.h" or "",
    words.display and "$(pkg-config --libs glfw3 opengl)" or ""), words)
end
