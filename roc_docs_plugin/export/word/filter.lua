-- Formulas, tabs, new pages and footnotes, which the Python files here mark, as HTML has no element for.

local notes, cited = {}, {}

local function formula(span)
  if span.attributes["roc-tex"] then
    local kind = span.classes:includes("display") and "DisplayMath" or "InlineMath"
    return pandoc.Math(kind, span.attributes["roc-tex"])
  end
end

local function tab(span)
  if span.attributes["roc-tab"] then
    return pandoc.RawInline("openxml", "<w:r><w:tab/></w:r>")
  end
end

local NEW_PAGE = '<w:p><w:pPr><w:pageBreakBefore/><w:suppressLineNumbers/>'
  .. '<w:spacing w:before="0" w:after="0" w:line="20" w:lineRule="exact"/></w:pPr></w:p>'

local function new_page(div)
  if div.attributes["roc-new-page"] then
    return pandoc.RawBlock("openxml", NEW_PAGE)
  end
end

local function note(div)
  if div.attributes["roc-note"] then
    notes[div.attributes["roc-note"]] = div.content
    return {}
  end
end

-- A second mark for the same note is a field, which follows the note's number as Word changes it.
local REPEATED = '<w:fldSimple w:instr=" NOTEREF note_%s \\f \\h "><w:r><w:rPr>'
  .. '<w:rStyle w:val="FootnoteReference"/></w:rPr><w:t>%s</w:t></w:r></w:fldSimple>'
-- pandoc would rename a bookmark of its own making.
local START = '<w:bookmarkStart w:id="%d" w:name="note_%s"/>'
local END = '<w:bookmarkEnd w:id="%d"/>'

local function mark(span)
  local number = span.attributes["roc-mark"]
  if number and cited[number] then
    return pandoc.RawInline("openxml", REPEATED:format(number, pandoc.utils.stringify(span)))
  elseif number then
    cited[number] = true
    local id = 1000000 + tonumber(number) -- past those that pandoc gives out
    return {
      pandoc.RawInline("openxml", START:format(id, number)),
      pandoc.Note(notes[number]),
      pandoc.RawInline("openxml", END:format(id)),
    }
  end
end

return { { Span = formula }, { Span = tab, Div = new_page }, { Div = note }, { Span = mark } }
