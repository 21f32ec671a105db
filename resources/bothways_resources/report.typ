// Lays out the blocks that `bothways.output.report` passes in. Strings are never evaluated as markup.
#let report = json(bytes(sys.inputs.report))

#set document(title: report.title)
#set page(paper: "a4", margin: (x: 20mm, y: 22mm), footer: context {
  set text(8pt, fill: luma(90))
  report.byline
  h(1fr)
  counter(page).display("1 of 1", both: true)
})
#set text(10pt, lang: "en", hyphenate: false, number-width: "tabular", ligatures: false)
#show heading.where(level: 1): set text(14pt)
#show heading.where(level: 2): set text(11pt)
#show heading: set block(above: 1.4em, below: 0.8em)

// A very long word may break anywhere, so that it cannot run out of its column.
#show regex("[^\\s\u{200b}]{24,}"): word => word.text.clusters().chunks(8).map(part => part.join()).join(sym.zws)

#let aside(body) = if body != "" { block(above: 0.6em, text(8pt, fill: luma(70), body)) }

#let grid-of(item) = {
  set text(8.5pt)
  if item.table != "" { block(sticky: true, above: 1.4em, below: 0.6em, text(9.5pt, weight: "bold", item.table)) }
  let cell(value, numeric) = if numeric and value.len() < 40 { value.replace(" ", "\u{a0}") } else { value }
  block(breakable: item.rows.len() > 12, table(
    columns: item.header.len(),
    align: item.numeric.map(numeric => if numeric { right } else { left }),
    stroke: none,
    inset: (x: 4pt, y: 3pt),
    fill: (_, row) => if row > 0 and calc.even(row) { luma(246) },
    table.header(table.hline(stroke: 0.6pt), ..item.header.map(strong), table.hline(stroke: 0.3pt)),
    ..item.rows.map(row => row.zip(item.numeric).map(pair => cell(..pair))).flatten(),
    table.hline(stroke: 0.6pt),
  ))
  aside(item.footnote)
}

#let picture(svg) = layout(room => {
  let drawn = image(bytes(svg), format: "svg", width: room.width)
  let tallest = 225mm
  align(center, if measure(drawn).height > tallest { image(bytes(svg), format: "svg", height: tallest) } else { drawn })
})

#text(19pt, weight: "bold", report.title)

#for (index, item) in report.blocks.enumerate() {
  if "heading" in item {
    if item.depth == 1 and index > 0 { pagebreak(weak: true) }
    heading(level: item.depth, item.heading)
  } else if "paragraph" in item {
    par(item.paragraph)
  } else if "table" in item {
    grid-of(item)
  } else if "figure" in item {
    block(breakable: false, picture(item.figure))
  } else if "notes" in item {
    set text(9pt)
    list(..item.notes.map(note => if note.warning { strong("Caution. ") } + note.text))
  } else if "references" in item {
    for reference in item.references { par(hanging-indent: 1.5em, text(8.5pt, reference)) }
  } else if "facts" in item {
    set text(9pt)
    grid(columns: (38mm, 1fr), row-gutter: 0.7em, ..item.facts.map(fact => (emph(fact.at(0)), fact.at(1))).flatten())
  }
}
