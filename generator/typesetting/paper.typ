// The look of a printed paper. typst.py writes the calls.

#let muted = luma(80)
#let right-ink = rgb("#17633a")
#let right-tint = rgb("#eaf6ee")
#let small(body) = text(0.85em, muted, body)
// Without these fonts, Devanagari would fall back on the math font, which cannot join its letters.
#let named = text.with(font: ("Libertinus Serif", "Noto Serif Devanagari", "Noto Sans Devanagari", "Nirmala UI", "Kohinoor Devanagari"))
#let code-of(code) = text(font: "DejaVu Sans Mono", 0.9em, black, tracking: 0.04em, code)

// The footer reads the student's name from a mark on the last page. If the name were part of the page style,
// every paper's styles would differ, and Typst could reuse no layout from one paper in the next.
#let footer = context {
  let end = query(<owner>).at(0, default: none)
  if end == none { return }
  let owner = end.value
  set text(calc.max(9pt, text.size * 0.7), muted)
  grid(columns: (1fr, auto), column-gutter: 2em, named(owner.recipient), [
    Paper #code-of(owner.code) #h(2em) Page #here().page() of #end.location().page()
  ])
}

// The corner codes are read from the same mark. Each is a picture, with its left, top and side.
#let corner-codes = context {
  let end = query(<owner>).at(0, default: none)
  if end == none { return }
  for (svg, x, y, side) in end.value.codes.at(here().page() - 1, default: ()) {
    place(top + left, dx: x * 1pt, dy: y * 1pt, image(bytes(svg), width: side * 1pt))
  }
}

#let paper(title, code, size, recipient, points, body, codes: ()) = {
  set text(font: ("Libertinus Serif", (name: "New Computer Modern Math", covers: regex("[\u{2000}-\u{2bff}\u{1d400}-\u{1d7ff}]"))))
  set text(points, lang: "en", hyphenate: false, ligatures: false)
  set par(leading: 0.6em, spacing: 0.95em)
  set page(paper: size, margin: (x: 20mm, top: 18mm, bottom: 22mm), footer: footer, background: corner-codes)
  body
  {
    // The title is set in a scope of its own, so that a paper and its solutions have the same styles.
    set document(title: title)
    // The name and id are boxed, so that a name written from right to left does not swap places with the id.
    [#metadata((recipient: recipient.map(box).join(" · "), code: code, codes: codes)) <owner>]
  }
}

#let front(title, summary, code, how, fields) = {
  block(below: 0.8em, text(1.75em, weight: "bold", title))
  block(text(muted, summary))
  let value(body) = if body == "" { block(width: 100%, height: 1.5em, stroke: (bottom: 0.5pt)) } else { named(1.15em, body) }
  block(above: 1.4em, below: 1.3em, grid(
    columns: if fields.len() == 2 { (2fr, 1fr, auto) } else { (1fr,) * fields.len() + (auto,) },
    column-gutter: 1.6em,
    row-gutter: 0.6em,
    ..fields.map(field => small(field.first())), small[Paper code],
    ..fields.map(field => value(field.last())), text(1.15em, code-of(code)),
  ))
  if how != "" { par(small(how)) }
}

#let question(title, points, id, code) = block(
  sticky: true, breakable: false, above: 1.8em, below: 1.1em, width: 100%, stroke: (top: 0.9pt), inset: (top: 0.75em),
  {
    show heading: it => text(weight: "bold", it.body)
    show heading: set text(0.84em)
    grid(
      columns: (1fr, auto), column-gutter: 1em, align: bottom,
      heading(title), text(0.92em, muted)[#text(black, points) · #id · code #code-of(code)],
    )
  },
)

#let continued(title, id, code) = block(sticky: true, below: 1.1em, width: 100%, stroke: (bottom: 0.4pt), inset: (bottom: 0.5em), text(
  0.92em, muted, grid(columns: (1fr, auto), column-gutter: 1em, strong(title), [#id · code #code-of(code)]),
))

#let kept(body) = block(sticky: true, width: 100%, body)
#let whole(body) = block(sticky: true, breakable: false, width: 100%, body)
#let new-page = pagebreak(weak: true)
// Typst drops a block's own spacing next to room that stretches.
#let between-questions = { v(1.4em); v(0fr) }

// A part's wording, with its label in the margin.
#let worded(label, body) = block(sticky: true, above: 1.1em, width: 100%, inset: (bottom: 0.3em), if label == "" { body } else {
  grid(columns: (2em, 1fr), strong(label), body)
})
// A part's boxes stand at the right, which leaves the left of their lines for working.
#let answered(label, side, body) = block(
  breakable: false, width: 100%, inset: (left: if label == "" { 0em } else { 2em }, top: 0.4em, bottom: 0.7em), spacing: 0.55em, align(side, body),
)

#let subheading(level, body) = block(sticky: true, above: 1.3em, text(if level == 1 { 1.1em } else { 1em }, weight: "bold", body))
#let solution-heading = subheading(2, text(right-ink)[Solution])
#let quoted(body) = block(inset: (left: 1em, y: 0.2em), stroke: (left: 1.5pt + luma(200)), body)
#let boxed(body) = rect(stroke: 0.5pt, inset: 0.3em, math.equation(block: true, body))

#let shrunk(body, factor) = if factor == 1 { body } else { scale(factor * 100%, reflow: true, body) }

// Shrinks content that is wider than the page.
#let fitted(body) = layout(room => {
  let size = measure(body)
  let factor = calc.min(1, room.width / calc.max(size.width, 1pt))
  if factor == 1 { body } else { shrunk(box(width: size.width, body), factor) }
})

#let drawing(body, width, height, zoom, alt) = figure(
  alt: alt, shrunk(body, calc.min(zoom, 170mm / width, 200mm / height)),
)

#let picture(body) = layout(room => {
  let size = measure(body)
  let factor = calc.min(1, room.width / size.width, 110mm / size.height)
  align(center, box(width: size.width * factor, height: size.height * factor, body))
})

#let data(alignments, header, cells) = {
  let body = table(
    columns: alignments.len(), align: alignments, stroke: none, inset: (x: if alignments.len() > 8 { 0.6em } else { 0.8em }, y: 0.36em),
    table.hline(stroke: 0.8pt),
    ..if header != () { (table.header(..header.map(cell => text(weight: "bold", cell))), table.hline(stroke: 0.4pt)) },
    ..cells,
    table.hline(stroke: 0.8pt),
  )
  block(width: 100%, breakable: cells.len() > 12 * alignments.len(), align(center, if alignments.len() > 8 { fitted(body) } else { body }))
}

#let answer(prompt, body) = block(breakable: false, above: 1.1em, align(left, {
  if prompt != none { block(below: 0.7em, prompt) }
  body
}))

// `field-places` finds each box and circle by the marks at two of its corners, and its part by the last `part-mark`.
#let part-mark(..names) = [#metadata(names.pos()) <field>]
#let marked(cell, option) = {
  place(top + left, [#metadata((cell, option)) <field>])
  place(bottom + right, [#metadata(()) <field>])
}
#let field-places = context [#metadata((
  pages: here().page(), width: page.width.pt(), height: page.height.pt(),
  marks: query(<field>).map(mark => {
    let at = mark.location().position()
    (at.page, at.x.pt(), at.y.pt(), mark.value)
  }),
)) <places>]

#let box-width = 6.8em
#let box-height = 3.1em
#let box-gap = 1.1em
#let frame = (stroke: 0.6pt, radius: 2pt)
#let empty(cell, width: box-width, height: box-height) = block(width: width, height: height, ..frame, marked(cell, ""))
#let key(body) = block(..frame, stroke: 0.6pt + right-ink, fill: right-tint, inset: 0.7em, align(center, stack(block(width: 3.6em), body)))
// Keys in a grid fill their cells, so that they line up.
#let grid-key(body) = grid.cell(stroke: 0.6pt + right-ink, fill: right-tint, inset: (x: 1.2em, y: 0.7em), align: center + horizon, body)

#let tick(single, ..rest) = box(width: 1.1em, height: 1.1em, baseline: 0.22em, stroke: 0.6pt, radius: if single { 50% } else { 0pt }, ..rest)
// One state's actions, as circles under their names.
#let actions(cell, names) = block(height: box-height, inset: (x: 0.5em), ..frame, stroke: 0.4pt + luma(150), align(horizon, grid(
  columns: names.len(), align: center, row-gutter: 0.45em, inset: (x: 0.3em),
  ..names.map(((option, shown)) => text(0.85em, shown)), ..names.map(((option, shown)) => tick(true, marked(cell, option))),
)))

#let labelled(label, field) = if label == "" { field } else { stack(spacing: 0.55em, small(label), field) }
#let row-boxes(columns, cells) = grid(columns: columns, column-gutter: box-gap, row-gutter: 0.7em, align: left + bottom, ..cells.map(cell => labelled(..cell)))
#let row-keys(cells) = par(leading: 0.8em, cells.map(cell => box(labelled(..cell))).join(h(0.6em, weak: true) + sym.zws))

#let matrix-boxes(rows, columns, fields, gap) = grid(
  columns: columns.len() + 1, column-gutter: gap, row-gutter: (0.55em, gap), align: center + horizon,
  [], ..columns.map(small),
  ..rows.zip(fields.chunks(columns.len())).map(((name, row)) => (small(name), ..row)).flatten(),
)

// A square that has no box is given as a word, such as "terminal".
#let map-gap(word) = grid.cell(fill: luma(232), inset: 0.6em, align: center + horizon, small(word))
#let map-boxes(columns, cells, gap) = grid(
  columns: columns, column-gutter: gap, row-gutter: (0.55em, 0.7em) * calc.quo(cells.len(), columns), align: left,
  ..for row in cells.chunks(columns) {
    row.map(cell => if type(cell) != str { small(cell.first()) })
    row.map(cell => if type(cell) == str { map-gap(cell) } else { cell.last() })
  },
)

// In a key, `chosen` is true or false. On a student's paper it is none.
#let options(single, options) = {
  let mark(name, chosen) = if chosen == none { tick(single, marked(0, name)) } else { tick(single, fill: if chosen { right-ink }) }
  if options.all(((name, body, chosen)) => body == none or name == "") {
    par(leading: 1.1em, options.map(((name, body, chosen)) => box(mark(name, chosen) + h(0.6em) + name + body)).join(h(1.8em, weak: true) + sym.zws))
  } else {
    grid(
      columns: (auto, 1fr), column-gutter: 0.7em, row-gutter: 0.75em,
      ..options.map(((name, body, chosen)) => (mark(name, chosen) + h(0.6em) + strong(name), box(height: 0.88em) + body)).flatten(),
    )
  }
}
