"""Task documents in the shapes that people write.

Each has the tasks that a reader sees, as "x ID text" for a finished one and "- ID text" for an open one.
`done` is the first open task's line before and after it is ticked, and `added` is what adding "More" writes.
"""
from dataclasses import dataclass


@dataclass
class Shape:
    text: str
    tasks: list
    done: tuple = None
    added: str = None


def listed(body):
    return f"# Lamp\n\n## Objective\nLight the room.\n\n## Tasks\n{body}\n## Log\n- L1: asked for a lamp.\n"


WIRE_AND_SHADE = ["x T1 Wire it", "- T2 Fit the shade"]

SHAPES = {
    "boxes": Shape(
        listed("- [x] T1 Wire it\n- [ ] T2 Fit the shade\n"), WIRE_AND_SHADE,
        ("- [ ] T2 Fit the shade", "- [x] T2 Fit the shade"), "- [ ] T3 More"),
    "bold ids, wrapped lines and steps": Shape(
        listed("* [X] **T1** — Wire\n  it\n  - [ ] a step\n* [~] **T2 - Fit the shade**\n  - Status: done\n"),
        WIRE_AND_SHADE, ("* [~] **T2 - Fit the shade**", "* [x] **T2 - Fit the shade**"), "* [ ] T3 More"),
    "boxes typed loosely": Shape(
        listed("- [ x] T1:\u00a0Wire it\n- [] `T2` Fit the shade\n- [-] T3 Paint it\n"), WIRE_AND_SHADE,
        ("- [] `T2` Fit the shade", "- [x] `T2` Fit the shade"), "- [ ] T4 More"),
    "boxes with fields": Shape(
        listed("- [x] **T1** [S1, S2]: Wire it | Route: inline | Commit: 1a2b3c4\n"
               "- [ ] T2 (S3): Fit the shade | route: inline\n"), WIRE_AND_SHADE,
        ("- [ ] T2 (S3): Fit the shade | route: inline", "- [x] T2 (S3): Fit the shade | route: inline")),
    "long ids, and T0 last": Shape(
        listed("- [x] ODD-DEV-009 Wire it\n- [ ] ODD-DEV-000 Plan it\n"),
        ["x ODD-DEV-009 Wire it", "- ODD-DEV-000 Plan it"], None, "- [ ] ODD-DEV-010 More"),
    "ids with parts": Shape(
        listed("- [x] W1-T2 Wire it\n- [ ] T2b Fit it\n- [ ] [T3] Paint it\n- [ ] 4.1 test it\n"),
        ["x W1-T2 Wire it", "- T2b Fit it", "- T3 Paint it", "- 4.1 test it"], None, "- [ ] 4.2 More"),
    "words that are no ids": Shape(
        listed("- [x] I18n of labels\n- [ ] 2FA login\n- [ ] e2e tests\n- [ ] OAuth2 flow\n"
               "- [ ] 3 retries\n"),
        ["x 1 I18n of labels", "- 2 2FA login", "- 3 e2e tests", "- 4 OAuth2 flow", "- 5 3 retries"],
        None, "- [ ] T6 More"),
    "boxes in groups": Shape(
        listed("### Phase 1\nStatus: done\n- [x] T1 Wire it\n\n### 2. Looks\n- Outside\n"
               "  - [ ] T2 Fit the shade\n\n### Acceptance criteria\n- [ ] It shines\n"), WIRE_AND_SHADE,
        None, "  - [ ] T3 More"),
    "boxes that are no tasks": Shape(
        listed("T1 and S1 share a file.\n\n- [x] T1 Wire it\n- [ ] T2 Fit the shade\n\n"
               "**Acceptance criteria**\n"
               "- [ ] It shines\n\n```\n- [ ] T7 an example\n```\n\n<!--\n- [ ] T8 hidden\n-->\n\n"
               "| ID | Route |\n|---|---|\n| T1 | inline |\n\n| File | Lines |\n|---|---|\n| a.c | 9 |\n\n"
               "## Review\n- [ ] Ask a colleague\n"), WIRE_AND_SHADE, None, "- [ ] T3 More"),
    "a follow-up outside the list": Shape(
        listed("- [x] T1 Wire it\n\n## Follow-up\n- [ ] T2 Fit the shade\n- [ ] Q1 Which colour?\n"),
        WIRE_AND_SHADE),
    "no task heading": Shape(
        "# Lamp\n\n**Branch:** lamp · **Goal:** Light the room. · **TDD:** off\n\n- [x] T1 Wire it\n"
        "- [ ] T2 Fit the shade\n\nChecks:\n- [ ] lint\n\n## Progress\n- [x] T1 at noon\n", WIRE_AND_SHADE),
    "underlined headings": Shape(
        "Lamp\n====\n\nGoal\n----\nLight the room.\n\nChecklist\n---------\n- [x] T1 Wire it\n"
        "- [ ] T2 Fit the shade\n", WIRE_AND_SHADE),
    "metadata in a quote": Shape(
        "# Lamp\n> Status: active\n> Objective: Light\n> the room.\n> Runner: make\n\n## 3. 📋 Tasks [v2]\n"
        "- [x] T1 Wire it\n- [ ] T2 Fit the shade", WIRE_AND_SHADE),
    "front matter": Shape(
        "---\nstatus: done\ngoal: Light the room.\nlist:\n- [x] T9 no task\n---\n# Lamp\n## Tasks\n"
        "- [x] T1 Wire it\n- [ ] T2 Fit the shade\n", WIRE_AND_SHADE),
    "a table": Shape(
        listed("| ID | Specs | Task | Status |\n|---|---|---|---|\n"
               "| **T1** | S1 | Wire it | ✅ Done (1a2b3c4) |\n"
               "| T2 | a \\| b | Fit the shade | **In progress** |\n"), WIRE_AND_SHADE,
        ("| T2 | a \\| b | Fit the shade | **In progress** |", "| T2 | a \\| b | Fit the shade | **Done** |"),
        "| T3 |  | More | pending |"),
    "a table with no edges and an unknown status": Shape(
        listed("Task | Description | State\n--- | --- | ---\nT1 | Wire it | completed\n"
               "T2 | Fit the shade | almost done\n"), WIRE_AND_SHADE,
        ("T2 | Fit the shade | almost done", "T2 | Fit the shade | done")),
    "a table of signs": Shape(
        listed("| | Task |\n|---|---|\n| ✅ | T1 Wire it |\n| ⬜ | T2 Fit the shade |\n"), WIRE_AND_SHADE,
        ("| ⬜ | T2 Fit the shade |", "| ✅ | T2 Fit the shade |"), "| ⬜ | T3: More |"),
    "a table of boxes": Shape(
        listed("| # | Task | Done |\n|---|---|---|\n| 1 | Wire it | yes |\n| 2 | Fit the shade | [ ] |\n"),
        ["x 1 Wire it", "- 2 Fit the shade"],
        ("| 2 | Fit the shade | [ ] |", "| 2 | Fit the shade | [x] |"), "| 3 | More | [ ] |"),
    "a table whose boxes are under Progress": Shape(
        listed("| ID | Task |\n|---|---|\n| T1 | Wire it |\n| T2 | Fit the shade |\n\n## Progress\n"
               "- [x] T1\n- [ ] T2\n"), WIRE_AND_SHADE, ("- [ ] T2", "- [x] T2"), "| T3 | More |"),
    "a table with no ids or status": Shape(
        listed("| Task | Size |\n|---|---|\n| Wire it | S |\n| Fit the shade | M |\n"),
        ["- 1 Wire it", "- 2 Fit the shade"]),
    "a table under another heading": Shape(
        listed("| Id | Work | Status |\n|-|-|-|\n| T1 | Wire it | done |\n| T2 | Fit the shade | |\n")
        .replace("## Tasks", "## Plan"), WIRE_AND_SHADE, None, "| T3 | More | pending |"),
    "headings": Shape(
        listed("### T1: Wire it\n- S1: mains only\n- [ ] a step\n\n**Status:** done\n\n"
               "### T2 — Fit the shade\n"
               "- Answer with HTTP status: 429\n- Status: waiting · Route: inline\n\n#### Evidence\nNone.\n"),
        WIRE_AND_SHADE, ("- Status: waiting · Route: inline", "- Status: done · Route: inline"),
        "\n### T3: More\n- Status: pending"),
    "headings in groups": Shape(
        listed("### Phase 1\n#### Task 1: Wire it\n- Status: done\n### Phase 2\n#### Task 2: Fit the shade\n"
               "Use glue.\n"), ["x 1 Wire it", "- 2 Fit the shade"]),
    "headings that hold their status": Shape(
        listed("### T1 Wire it ✅\n### T2 — Fit the shade (pending)\n### [ ] T3 Paint it\n"),
        WIRE_AND_SHADE + ["- T3 Paint it"],
        ("### T2 — Fit the shade (pending)", "### T2 — Fit the shade (done)"), "\n### [ ] T4 More"),
    "a summary table above the headings": Shape(
        listed("| ID | Task |\n|-|-|\n| T1 | Wires |\n| T2 | Shade |\n\n### T1 Wire it\n- Status: done\n\n"
               "### T2 Fit the shade\n- Status: todo\n"), WIRE_AND_SHADE),
    "fields": Shape(
        listed("- T1 | S1-S4 | Wire it | route: inline | status: done | commit: 1a2b3c4\n"
               "- T2 → S2, S3 | route: inline | status: in_progress | commit: done | Fit the shade\n"),
        WIRE_AND_SHADE,
        ("- T2 → S2, S3 | route: inline | status: in_progress | commit: done | Fit the shade",
         "- T2 → S2, S3 | route: inline | status: done | commit: done | Fit the shade"),
        "- T3 | status: pending | More"),
    "fields under a numbered group": Shape(
        listed("### 1. Build\n- T1 | Wire it | status: done\n- T2 | Fit the shade | pending | commit: -\n"),
        WIRE_AND_SHADE),
    "fields with no bullets": Shape(
        listed("T1 | S1 | done: Wire it | route: inline\nT2 [pending] S2 | route: inline | Fit the shade\n"),
        WIRE_AND_SHADE,
        ("T2 [pending] S2 | route: inline | Fit the shade", "T2 [done] S2 | route: inline | Fit the shade"),
        "T3 | status: pending | More"),
    "status between dashes": Shape(
        listed("- **T1** — done — Wire it\n- T2 - Fit the shade - in progress\n- T3 — Open `a | done`\n"
               "- T4 — Complete the box — pending\n"),
        WIRE_AND_SHADE + ["- T3 Open `a | done`", "- T4 Complete the box"],
        ("- T2 - Fit the shade - in progress", "- T2 - Fit the shade - done"), "- T5 — More — pending"),
    "status in brackets or signs": Shape(
        listed("- ✅ T1 Wire it\n- T2 (pending): Fit the shade\n- [done] T3 Paint it\n- T4 Test it (done)\n"),
        WIRE_AND_SHADE + ["x T3 Paint it", "x T4 Test it"],
        ("- T2 (pending): Fit the shade", "- T2 (done): Fit the shade")),
    "status below the id": Shape(
        listed("- T1 Wire it\n  - Status: done\n- T2 Fit the shade\n  - glue — done\n  - Status: pending\n"),
        WIRE_AND_SHADE, ("  - Status: pending", "  - Status: done")),
    "ids with no status": Shape(
        listed("- **A1** Wire it\n  - mains — done\n- B1: Fit the shade\n- Both need tools.\n"),
        ["- A1 Wire it", "- B1 Fit the shade"], ("- **A1** Wire it", "- [x] **A1** Wire it"),
        "- [ ] B2 More"),
    "ids whose status is under Progress": Shape(
        listed("- T1 Wire it\n- T2 Fit the shade\n\n## Progress\n- T1: done (1a2b3c4)\n"
               "- T2 evidence: done by noon, we hope\n"), WIRE_AND_SHADE),
    "a numbered list with no status": Shape(
        listed("1. Wire it\n2. Fit the shade\n"), ["- 1 Wire it", "- 2 Fit the shade"],
        ("1. Wire it", "1. [x] Wire it"), "3. [ ] T3 More"),
    "Spanish boxes": Shape(
        "# Lámpara\n\n## Objetivo\nLight the room.\n\n## TAREAS (en orden)\n1. [x] Cablearla\n"
        "2. [ ] Poner la pantalla\n\n## Criterios de aceptación\n- [ ] Ilumina\n\n## PRÓXIMO PASO\nPegar.\n",
        ["x 1 Cablearla", "- 2 Poner la pantalla"], None, "3. [ ] T3 More"),
    "a Spanish table": Shape(
        "## Objetivo\nLight the room.\n## Tareas\n| Nº | Descripción | Estado |\n|-|-|-|\n"
        "| D1 | Cablearla | Hecho |\n| D2 | Poner la pantalla | en curso |\n",
        ["x D1 Cablearla", "- D2 Poner la pantalla"],
        ("| D2 | Poner la pantalla | en curso |", "| D2 | Poner la pantalla | hecho |"),
        "| D3 | More | pendiente |"),
    "Spanish headings": Shape(
        "## Objetivo\nLight the room.\n## Tareas\n### C1. Cablearla\n- Estado: completada\n"
        "### C2. Poner la pantalla\n- **Estado**: pendiente\n", ["x C1 Cablearla", "- C2 Poner la pantalla"],
        ("- **Estado**: pendiente", "- **Estado**: hecho"), "\n### C3: More\n- Estado: pendiente"),
    "no tasks": Shape("# Lamp\n\nGoal: Light the room.\n\n- RED: it was dark.\n- GREEN: it is done.\n", []),
}
