// The look of a student's feedback as a PDF. feedback_typst.py writes the calls.

#import "/paper.typ": *

#let accent = rgb("#1f4e8c")
#let rule = 0.5pt + luma(190)
#let inks = (right: right-ink, follows: rgb("#6b4a00"), wrong: rgb("#a3231b"), empty: muted)
#let tints = (right: right-tint, follows: rgb("#fdf5df"), wrong: rgb("#fcecea"), empty: none)

// A student's or marker's text. A very long word may break anywhere, so that none of it runs off the page.
#let typed(words) = {
  show regex("\\S{25,}"): it => it.text.clusters().chunks(5).map(piece => box(piece.join())).join()
  words
}

#let feedback(title, size, points, recipient, body) = {
  set document(title: title)
  show link: it => underline(text(accent, it))
  paper(title, "", size, (), points, {
    set page(background: none, footer: context {
      set text(calc.max(9pt, text.size * 0.7), muted)
      grid(columns: (1fr, auto), column-gutter: 2em, named(recipient.map(box).join(" · ")), counter(page).display("1 / 1", both: true))
    })
    body
  })
}

#let barred(colour, body, ..rest) = block(width: 100%, stroke: (left: 2pt + colour), inset: (left: 0.8em, y: 0.3em), ..rest, body)
#let beside(body, score) = grid(columns: (1fr, auto), column-gutter: 1em, body, strong(score))

#let lines = (
  mock: body => block(width: 100%, stroke: (paint: inks.wrong, dash: "dashed"), fill: tints.wrong, inset: 0.7em, body),
  notice: body => barred(accent, body, fill: luma(243), inset: 0.7em, breakable: false),
  note: body => block(text(0.92em, body)),
  caption: body => block(sticky: true, below: 0.55em, small(body)),
  meta: body => block(sticky: true, small(body)),
  comment: body => barred(accent, named(typed(body))),
)

#let opening(title, recipient) = {
  block(below: 0.8em, text(1.75em, weight: "bold", title))
  block(named(fill: muted, recipient.map(box).join(" · ")))
}
#let total(body) = {
  show strong: set text(1.8em)
  block(above: 1.4em, body)
}
#let contents(header, rows) = table(
  columns: (1fr, auto), align: (left, right), inset: (x: 0em, y: 0.5em), stroke: (bottom: rule, top: none, x: none),
  table.header(..header.map(small)), ..rows.flatten(),
)

#let section(title, score) = block(sticky: true, breakable: false, above: 2em, width: 100%, stroke: (top: 0.9pt), inset: (top: 0.75em), {
  show heading: it => text(weight: "bold", it.body)
  show heading: set text(0.84em)
  beside(heading(title), score)
})

#let part(wording, score, body) = block(width: 100%, stroke: rule, radius: 4pt, inset: 0.8em, {
  block(sticky: true, beside(wording, score))
  body
})

#let verbatim(words) = block(width: 100%, fill: luma(243), inset: 0.6em, text(font: "DejaVu Sans Mono", 0.82em, typed(words)))
#let mistakes(caption, messages) = barred(inks.wrong, breakable: false, (lines.caption)(caption) + messages.map(par).join())
#let solution(title, body) = barred(right-ink, above: 1.3em, block(sticky: true, text(right-ink, weight: "bold", title)) + body)

#let crops(items) = layout(room => par(leading: 0.8em, items.map(((file, width, alt, caption)) => {
  let picture = block(stroke: rule, inset: 0.5pt, image(file, width: 100%, alt: alt))
  box(width: calc.min(width, room.width), stack(spacing: 0.4em, picture, small(caption)))
}).join(h(0.7em, weak: true) + sym.zws)))

#let verdict(outcome, sign, words) = text(0.8em, inks.at(outcome), weight: "bold", box(sign + " " + words))
#let mark-of(value, given) = stack(spacing: 0.45em, if value == "" { hide[0] } else { typed(value) }, verdict(..given))
#let colours((outcome, ..)) = (
  fill: tints.at(outcome),
  stroke: (paint: inks.at(outcome), thickness: if outcome == "wrong" { 1.2pt } else { 0.6pt }, dash: if outcome == "empty" { "dashed" }),
)
#let marked-box(value, given) = block(..colours(given), radius: 2pt, inset: 0.55em, align(center, stack(block(width: 4em), mark-of(value, given))))
// Boxes in a grid fill their cells, so that they line up.
#let marked-cell(value, given) = grid.cell(..colours(given), inset: 0.55em, align: center + horizon, mark-of(value, given))

#let ticks(single, options, given) = {
  grid(
    columns: (auto, 1fr), column-gutter: 0.7em, row-gutter: 0.75em,
    ..options.map(((name, body, chosen)) => (
      tick(single, fill: if chosen { black }) + h(0.6em) + if body == none { name } else { strong(name) },
      box(height: 0.88em) + body,
    )).flatten(),
  )
  block(text(1.15em, verdict(..given)))
}

#let rubric(rows) = table(
  columns: (5.5em, 1fr, auto), align: (left, left, right), inset: (x: 0em, y: 0.5em), column-gutter: 0.5em, stroke: (top: rule, bottom: none, x: none),
  ..rows.map(((given, words, points)) => (verdict(..given), typed(words), strong(points))).flatten(),
)
