// Sets the blocks of paper.json. Strings from JSON are shown as they are, never read as markup.
#let paper = json("paper.json")
#set document(title: paper.title, date: none)
#set page(paper: "a4", margin: (x: 2cm, y: 2.2cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(justify: true)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 2): set text(size: 11pt)

#let caption(item) = text(size: 9.5pt)[*#item.label.* #item.caption.]

#let grid-of(item, size) = {
  set text(size: size, hyphenate: false, number-width: "tabular")
  set par(justify: false, leading: 0.45em)
  let sides = item.sides.map(side => if side == "right" { right } else { left })
  let unbroken(row) = row.zip(sides).map(((cell, side)) => {
    if side == right { cell.replace(" ", "\u{a0}").replace("–", "–\u{2060}") } else { cell }
  })
  let grouped = item.rows.any(row => row.first() == "")
  table(
    columns: item.header.len(),
    align: (x, y) => sides.at(x) + if y == 0 { bottom } else { top },
    inset: (x: 0.45em, y: 0.35em),
    stroke: none,
    table.header(table.hline(stroke: 0.8pt), ..item.header.map(strong), table.hline(stroke: 0.5pt)),
    ..item.rows.enumerate().map(((at, row)) => {
      if grouped and at > 0 and row.first() != "" { (table.hline(stroke: 0.3pt + luma(190)),) }
      unbroken(row)
    }).flatten(),
    table.hline(stroke: 0.8pt),
  )
}

// A wide table gets smaller type, down to a limit, and then wraps its text columns.
#let show-table(item) = block(width: 100%, breakable: item.rows.len() > 24, above: 1.4em, below: 1.4em, {
  block(sticky: true, below: 0.7em, caption(item))
  if item.rows.len() > 0 {
    layout(room => {
      let fit = 0.99 * room.width / measure(grid-of(item, 9pt)).width
      grid-of(item, calc.clamp(fit, 0.8, 1) * 9pt)
    })
  }
  set text(size: 8pt)
  set par(justify: false, leading: 0.45em)
  for note in item.notes { block(above: 0.7em, note) }
})

#align(center, {
  set par(justify: false)
  block(text(size: 19pt, weight: "bold", paper.title))
  block(width: 85%, text(style: "italic", paper.subtitle))
})

#for item in paper.blocks {
  if item.kind == "heading" {
    heading(level: item.level, item.text)
  } else if item.kind == "paragraph" {
    par(item.text)
  } else if item.kind == "quote" {
    pad(x: 2em, emph(item.text))
  } else if item.kind == "bullets" {
    list(..item.lines)
  } else if item.kind == "table" {
    show-table(item)
  } else {
    block(breakable: false, above: 1.4em, below: 1.4em, {
      image(item.name + ".png", width: 100%, alt: item.caption)
      caption(item)
    })
  }
}
