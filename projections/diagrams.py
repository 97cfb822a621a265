"""Drawings of state machines."""

from ledger.engine.machine import Machine


def drawn(machine: Machine) -> str:
    """Return a Mermaid state diagram. A transition that nearly every state has is drawn once, from "any"."""
    states = [*machine.states, "any"]
    edges: dict[tuple[int, int], dict[str, list[str]]] = {}  # the triggers of each, by their guard
    for move in (it for it in machine.transitions if it.drawn):
        for source in ["any"] if len(move.sources) >= len(machine.states) - 1 > 3 else move.sources:
            edge = edges.setdefault((states.index(source), states.index(move.dest or source)), {})
            edge.setdefault(move.when, []).append(move.trigger)
    shown = sorted({0, *(number for edge in edges for number in edge)})
    lines = ["stateDiagram-v2", *(f'    state "{states[n]}" as s{n}' for n in shown), "    [*] --> s0"]
    for (start, end), triggers in edges.items():
        labels = (f"{' / '.join(alike)} [{when}]" if when else ", ".join(alike) for when, alike in triggers.items())
        lines.append(f"    s{start} --> s{end}: {', '.join(labels)}")
    return "\n".join(lines)
