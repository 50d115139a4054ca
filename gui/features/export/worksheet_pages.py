"""Laying a worksheet and its answer key out on A4 pages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from string import ascii_uppercase

from chalkstep.engine.base.arithmetic import FRACTION
from chalkstep.engine.contract.sheet import Exercise, SheetQuestion
from chalkstep.engine.features.export.worksheet import Worksheet
from chalkstep.engine.features.homework.papers import Cover
from chalkstep.gui.base import theme
from chalkstep.gui.features.export.blocks import (
    Block,
    drawing,
    explained,
    formulas,
    padded,
    paragraph,
    stacked,
)
from chalkstep.gui.features.export.pages import HEIGHT, SPACE, WIDTH, Booklet
from chalkstep.gui.panels.fractions import working_markup
from chalkstep.gui.panels.working import line_markup
from chalkstep.gui.plot.text import metrics

SIZE, INDENT, NUMBER = 13, 26, 36
MOST_TOGETHER = 8  # questions about one subject that are kept in one piece
CELL = 16  # the padding of a table's cell, on both sides together
HOW = "Q3 stands for your answer to question 3. Keep four significant figures."
LEFT = "\N{LEFT-TO-RIGHT MARK}"
CHOOSE = " Where there are options, ring one."
ROUNDING = "The answers were worked out without rounding, so the last figure may differ by hand."


def booklet_of(sheet: Worksheet, *, key: bool, cover: Cover | None = None) -> Booklet:
    """The questions or the answers."""
    cover = cover or Cover(sheet.title)
    title = cover.title + (f" · variant {sheet.variant}" if sheet.variant else "")
    if key:
        title += " · answers"
    # The marks keep a name that runs from the right from turning the whole footer round.
    footer = f"{LEFT}{cover.student}{LEFT} · {title}" if cover.student else title
    return footer, _key(sheet, title, cover) if key else _questions(sheet, title, cover)


def _head(title: str, student: str) -> Iterator[Block]:
    yield paragraph(f"<b>{escape(title)}</b>", WIDTH, 22)
    if student:
        yield padded(paragraph(f"For <b>{escape(student)}</b>", WIDTH, 15), 0, 4)


def _questions(sheet: Worksheet, title: str, cover: Cover) -> Iterator[Block]:
    yield from _head(title, cover.student)
    if not cover.student:
        yield padded(paragraph(f"Name {_blank(64)} &nbsp; &nbsp; Date {_blank(28)}", WIDTH), 0, 12)
    for line in cover.instructions.splitlines():
        yield paragraph(escape(line), WIDTH) if line.strip() else Block(0, SPACE)
    named = "" if cover.title == sheet.title else f"<b>{escape(sheet.title)}.</b> "
    about = named + ("" if cover.instructions else escape(sheet.summary))
    if cover.instructions:
        yield Block(0, SPACE)
    if about:
        yield paragraph(about, WIDTH)
    yield from (paragraph(escape(given), WIDTH) for given in sheet.givens)
    picture = drawing(sheet.before)
    room = WIDTH - picture.width - 16
    if sheet.table and _width_of(sheet.table) <= room:
        yield padded(
            stacked([padded(_table(sheet.table, room), 0, 18), picture], 16, across=True), 0, 4
        )
    else:
        yield from [padded(_table(sheet.table, WIDTH), 0, 8)] if sheet.table else []
        yield picture
    choices = any(one.options for one in sheet.questions)
    yield paragraph(HOW + CHOOSE if choices else HOW, WIDTH, 12, "muted")
    shown: set[str] = set()
    asked = [one for one in sheet.exercises if one.questions]
    for index, exercise in enumerate(asked):
        inner = WIDTH - INDENT
        new = [latex for latex in exercise.formulas if latex not in shown]
        prompt = "" if exercise.prompt in shown else exercise.prompt
        shown |= {*new, prompt}
        opening = [paragraph(escape(prompt), inner), formulas(new, inner, SIZE + 2)]
        lines = _columns(exercise.questions, inner)
        first = stacked([block for block in (*opening, lines[0]) if block.height], SPACE)
        yield from _section(_letter(index), exercise, [first, *lines[1:]])
    if sheet.query:
        task = stacked([paragraph(escape(sheet.query.prompt), WIDTH - INDENT), Block(0, 120)])
        yield from _section(_letter(len(asked)), sheet.query, [task])


def _key(sheet: Worksheet, title: str, cover: Cover) -> Iterator[Block]:
    yield from _head(title, cover.student)
    yield paragraph(ROUNDING, WIDTH, 12, "muted")
    asked = 0
    for exercise in sheet.exercises:
        letter = _letter(asked) if exercise.questions else ""
        yield from _section(letter, exercise, _solution(exercise))
        asked += bool(exercise.questions)
    if sheet.query:
        blocks = explained(sheet.query.solution, WIDTH - INDENT, SIZE)
        yield from _section(_letter(asked), sheet.query, blocks)
    heading = padded(paragraph("<b>After these steps</b>", WIDTH), 0, 10)
    yield stacked([heading, drawing(sheet.after)])


def _solution(exercise: Exercise) -> list[Block]:
    """A choice stands out as a number does, and a line that leads in stays with the next."""
    solution, width = exercise.solution, WIDTH - INDENT
    choices = {f"Q{one.number}.": str(one.answer) for one in exercise.questions if one.options}
    blocks = [paragraph(escape(solution.sentence), width, SIZE)] if solution.sentence else []
    leading = False
    for line in solution.lines:
        text = line if isinstance(line, str) else ""
        if (answer := choices.get(text.partition(" ")[0])) and text.endswith(answer):
            markup = escape(text.removesuffix(answer)) + _accented(answer)
        else:
            markup = line_markup(line, width, SIZE)
        block = paragraph(markup, width, SIZE)
        blocks.append(stacked([blocks.pop(), block], SPACE) if leading else block)
        leading = text.endswith(":")
    return blocks


def _accented(text: str) -> str:
    return f'<b style="color: {theme.current().accent}">{escape(text)}</b>'


def _letter(index: int) -> str:
    """A to Z, then AA, AB and so on, as numbers are the questions'."""
    rounds, place = divmod(index, len(ascii_uppercase))
    return (_letter(rounds - 1) if rounds else "") + ascii_uppercase[place]


def _section(letter: str, exercise: Exercise, blocks: Sequence[Block]) -> Iterator[Block]:
    """A short one stays on one page. Otherwise the heading stays with the first block."""
    title = exercise.heading[:1].upper() + exercise.heading[1:]
    labels = [
        paragraph(f"<b>{letter}</b>", INDENT),
        paragraph(f"<b>{escape(title)}</b>", WIDTH - INDENT),
    ]
    indented = [padded(block, INDENT, 0) for block in blocks]
    together = len(blocks) if stacked(blocks, SPACE).height < HEIGHT / 5 else 1
    yield stacked([Block(0, 8), stacked(labels, across=True), *indented[:together]], SPACE)
    yield from indented[together:]


def _columns(questions: Sequence[SheetQuestion], width: float) -> list[Block]:
    """Short questions stand two abreast, and those about one subject stay together."""
    groups: list[list[SheetQuestion]] = []
    for question in questions:
        if question.lead or not groups:
            groups.append([])
        groups[-1].append(question)

    lines: list[Block] = []
    waiting = False  # the last line has room for another group
    for group in groups:
        fits = all(_is_short(one, width / 2) for one in group)
        short = fits and len(groups) > 1 and len(group) <= MOST_TOGETHER
        blocks = [_question(one, width / 2 if short else width) for one in group]
        if short and waiting:
            lines.append(stacked([lines.pop(), stacked(blocks, 2)], across=True))
        else:
            lines += [stacked(blocks, 2)] if len(group) <= MOST_TOGETHER else blocks
        waiting = short and not waiting
    return lines


def _is_short(question: SheetQuestion, room: float) -> bool:
    measure = metrics(SIZE, False).horizontalAdvance
    answer = sum(measure(option) + 24 for option in question.options) or 80
    line = NUMBER + measure(question.gapped) + answer
    return max(line, measure(question.lead)) <= room - 16


def _question(question: SheetQuestion, width: float) -> Block:
    def markup(text: str) -> str:
        return working_markup(text, width - NUMBER, SIZE)

    options = (escape(option).replace(" ", "&nbsp;") for option in question.options)
    answer = "".join(f" &nbsp; &nbsp; {option}" for option in options) or f"&nbsp;{_blank(20)}"
    label = _accented(f"Q{question.number}") + "&nbsp;&nbsp;"
    line = label + markup(question.gapped).removesuffix(" ") + answer
    # The line is set high enough to be written on.
    style = f"line-height: 27px; -qt-line-height-type: minimum; margin-left: {NUMBER}px"
    tall = paragraph(f'</p><p style="{style}; text-indent: -{NUMBER}px">{line}', width)
    tall = padded(tall, 0, 5) if FRACTION.search(question.gapped) else tall
    lead = [Block(0, 8), paragraph(markup(question.lead), width, 12)] if question.lead else []
    return replace(stacked([*lead, tall]), width=width)


def _blank(spaces: int) -> str:
    return f'<u style="color: {theme.current().muted}">{"&nbsp;" * spaces}</u>'


def _width_of(rows: Sequence[Sequence[str]]) -> float:
    measure = metrics(12, True).horizontalAdvance
    return sum(max(map(measure, column)) + CELL + 2 for column in zip(*rows, strict=True))


def _table(rows: Sequence[Sequence[str]], room: float) -> Block:
    """A long cell wraps, since a student needs all of it."""
    rule = f"padding: 2px {CELL // 2}px; border-bottom: 1px solid {theme.current().faint}"

    def line(cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f'<td align="right" style="{rule}">{one}</td>' for one in cells)

    header = line(f"<b>{escape(name)}</b>" for name in rows[0])
    body = "".join(line(map(escape, cells)) for cells in rows[1:])
    table = (
        f'</p><table cellspacing="0" style="border-collapse: collapse">{header}{body}</table><p>'
    )
    return paragraph(table, room, 12)
