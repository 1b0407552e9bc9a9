// Sets the blocks of paper.json. Strings from JSON are shown as they are, never read as markup.
#let paper = json("paper.json")
#set document(title: paper.title, date: none)
#set page(paper: "a4", margin: (x: 2cm, y: 2.2cm), numbering: "1")
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(justify: true)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 2): set text(size: 11pt)

#show link: set text(fill: rgb("#005a8f"))
#show outline.entry.where(level: 1): set text(weight: "bold")

#let linked(stretches) = for (words, anchor) in stretches {
  if anchor == none { words } else { link(label(anchor), words) }
}
#let caption(item) = text(size: 9.5pt)[*#item.label.* #linked(item.stretches).]
#let target(item) = [#metadata(none)#label(item.anchor)]

#let grid-of(item, size) = {
  set text(size: size, hyphenate: false, number-width: "tabular")
  set par(justify: false, leading: 0.45em)
  let sides = item.sides.map(side => if side == "right" { right } else { left })
  let unbroken(row) = row.zip(sides).map(((cell, side)) => {
    if side == right { cell.replace(" ", "\u{a0}").replace("–", "–\u{2060}") } else { cell }
  })
  let grouped = item.rows.any(row => row.first() == "")
  let spans = item.spans.map(((words, width)) => table.cell(colspan: width, align: center, strong(words)))
  // A faint line parts one group of columns from the next.
  let partings = range(1, spans.len()).map(at => {
    table.vline(x: item.spans.slice(0, at).map(array.last).sum(), stroke: 0.3pt + luma(190))
  })
  table(
    columns: item.header.len(),
    align: (x, y) => sides.at(x) + if y == 0 { bottom } else { top },
    inset: (x: 0.45em, y: 0.35em),
    stroke: none,
    ..partings,
    table.header(table.hline(stroke: 0.8pt), ..spans, ..item.header.map(strong), table.hline(stroke: 0.5pt)),
    ..item.rows.enumerate().map(((at, row)) => {
      if grouped and at > 0 and row.first() != "" { (table.hline(stroke: 0.3pt + luma(190)),) }
      unbroken(row).zip(item.bold.at(at)).map(((cell, bold)) => if bold { strong(cell) } else { cell })
    }).flatten(),
    table.hline(stroke: 0.8pt),
  )
}

// A wide table gets smaller type, down to a limit, and then wraps its text columns.
#let show-table(item) = block(width: 100%, breakable: item.rows.len() > 24, above: 1.4em, below: 1.4em, {
  block(sticky: true, below: 0.7em, target(item) + caption(item))
  if item.rows.len() > 0 {
    layout(room => {
      let fit = 0.99 * room.width / measure(grid-of(item, 9pt)).width
      grid-of(item, calc.clamp(fit, 0.8, 1) * 9pt)
    })
  }
  set text(size: 8pt)
  set par(justify: false, leading: 0.45em)
  for note in item.notes { block(above: 0.7em, linked(note)) }
})

#align(center, {
  set par(justify: false)
  block(text(size: 19pt, weight: "bold", paper.title))
  block(width: 85%, text(style: "italic", paper.subtitle))
})

#for item in paper.blocks {
  if item.kind == "heading" {
    heading(level: item.level, item.text)
  } else if item.kind == "contents" {
    pagebreak(weak: true)
    outline(title: "Contents")
  } else if item.kind == "paragraph" {
    par(linked(item.stretches))
  } else if item.kind == "quote" {
    pad(x: 2em, emph(item.text))
  } else if item.kind == "bullets" {
    list(..item.lines.map(linked))
  } else if item.kind == "table" {
    show-table(item)
  } else {
    block(width: 100%, breakable: false, above: 1.4em, below: 1.4em, {
      target(item)
      align(center, image(item.name + ".png", width: item.inches * 0.9in, alt: item.caption))
      caption(item)
    })
  }
}
