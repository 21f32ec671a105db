// Lays out the blocks that `bothways.output.report` passes in. Strings are never evaluated as markup.
#let report = json(bytes(sys.inputs.report))

#set document(title: report.title)
#set page(paper: "a4", margin: (x: 20mm, y: 22mm), footer: context {
  set text(8pt, fill: luma(90))
  report.byline
  // A page that runs on still says what it is about.
  let above = query(selector(metadata).before(here()))
  if above.len() > 0 and above.last().location().page() < here().page() { " · " + above.last().value }
  h(1fr)
  if report.pages_before == none { counter(page).display("1 of 1", both: true) } else { str(report.pages_before + here().page()) }
})
#set text(10pt, lang: "en", hyphenate: false, number-width: "tabular", ligatures: false)
#show heading.where(level: 1): set text(16pt)
#show heading.where(level: 2): set text(11pt)
#show heading: set block(above: 1.4em, below: 0.8em)

// A very long word may break anywhere, so that it cannot run out of its column. A checksum stays whole.
// Empty boxes mark the breaks: a zero-width space would end up in the text that is copied from the PDF.
#let breaking(length, body) = if body.split().all(word => word.len() < length) { body } else {
  show regex("\\S{" + str(length) + ",}"): word => word.text.clusters().chunks(2).map(pair => pair.join()).join(box())
  body
}

#let aside(body) = if body != "" { block(above: 0.6em, text(8pt, fill: luma(70), body)) }

#let signs = (PASSED: ("✓", rgb("#00704a")), FAILED: ("✗", rgb("#b3261e")), UNSURE: ("?", rgb("#8a5a00")))
#let sign(outcome) = if outcome != none {
  let (mark, colour) = signs.at(outcome)
  text(font: "DejaVu Sans Mono", weight: "bold", fill: colour, mark)
}
#let judged(outcome, body) = if outcome == none { body } else {
  text(fill: signs.at(outcome).at(1), weight: "bold")[#sign(outcome)~#body]
}
#let blank = box(width: 100%, height: 0.8em, stroke: (bottom: 0.3pt + luma(120)))

#let grid-of(item) = {
  set text(8.5pt)
  set table.cell(breakable: false)
  if item.table != "" { block(sticky: true, above: 1.4em, below: 0.6em, text(9.5pt, weight: "bold", breaking(40, item.table))) }
  let cell(value, wraps) = if wraps { breaking(12, value) } else { value }
  block(breakable: item.rows.len() > 12 or true in item.wraps, table(
    columns: item.wraps.map(wraps => if wraps { 1fr } else { auto }),
    align: (column, row) => (if item.numeric.at(column) { right } else { left }) + (if row == 0 { bottom } else { top }),
    stroke: none,
    inset: (x: 4pt, y: 3pt),
    fill: (_, row) => if row > 0 and calc.even(row) { luma(246) },
    table.header(table.hline(stroke: 0.6pt), ..item.header.map(strong), table.hline(stroke: 0.3pt)),
    ..item.rows.enumerate().map(((index, row)) => row.zip(item.wraps, item.outcomes).map(
      ((value, wraps, outcomes)) => judged(outcomes.at(index, default: none), cell(value, wraps)),
    )).flatten(),
    table.hline(stroke: 0.6pt),
  ))
  aside(item.footnote)
}

#let picture(svg) = layout(room => {
  let drawn = image(bytes(svg), format: "svg", width: room.width)
  let tallest = 225mm
  align(center, if measure(drawn).height > tallest { image(bytes(svg), format: "svg", height: tallest) } else { drawn })
})

#if report.contents {
  text(20pt, weight: "bold", breaking(24, report.title))
  outline(title: none, depth: 1)
}

#for (index, item) in report.blocks.enumerate() {
  if "heading" in item {
    if item.depth == 1 and (index > 0 or report.contents) { pagebreak(weak: true) }
    if item.depth == 1 { metadata(item.short) }
    heading(level: item.depth, outlined: item.listed, breaking(24, item.heading))
  } else if "paragraph" in item {
    par(breaking(40, item.paragraph))
  } else if "table" in item {
    grid-of(item)
  } else if "figure" in item {
    block(breakable: false, picture(sys.inputs.at("figure " + str(index))))
  } else if "notes" in item {
    set text(9pt)
    list(..item.notes.map(note => if note.warning { strong("Caution. ") } + breaking(40, note.text)))
  } else if "outcomes" in item {
    grid(columns: (5mm, 1fr), row-gutter: 0.8em, ..item.outcomes.map(each => (sign(each.outcome), breaking(40, each.text))).flatten())
  } else if "fields" in item {
    let row((name, value)) = (emph(name), if value == "" { blank } else { breaking(40, value) })
    block(above: 1.4em, grid(columns: (26mm, 1fr), row-gutter: 1em, ..item.fields.map(row).flatten()))
  } else if "signatures" in item {
    let row(who) = (emph(who), blank, emph("Signature"), blank, emph("Date"), blank)
    block(above: 11mm, breakable: false, grid(
      columns: (23mm, 1fr, auto, 1fr, auto, 24mm), column-gutter: 3mm, row-gutter: 9mm, align: bottom,
      ..item.signatures.map(row).flatten(),
    ))
  } else if "references" in item {
    for reference in item.references { par(hanging-indent: 1.5em, text(8.5pt, reference)) }
  } else if "facts" in item {
    set text(9pt)
    let row((name, value)) = (emph(name), if name == "SHA-256" { value } else { breaking(40, value) })
    let short = item.facts.map(fact => fact.at(1).len()).sum() < 2000
    block(breakable: not short, grid(columns: (38mm, 1fr), row-gutter: 0.7em, ..item.facts.map(row).flatten()))
  }
}
