// The NPC, Mook and Hidden checkboxes. Mook and Hidden each imply NPC, so they tick it too. Otherwise unticking Hidden
// would move a foe into the party.

export const FLAGS = ["npc", "mook", "hidden"];

export const hasFlag = (sheet, flag) => Boolean(sheet[flag] || (flag === "npc" && (sheet.mook || sheet.hidden)));

// `boxes` are the three checkboxes by their flags, and `changed` is the one that was clicked, if any.
export function reconcile(boxes, changed) {
  const { npc, mook, hidden } = boxes;
  if (changed === npc && !npc.checked) [mook, hidden].forEach((box) => tick(box, false));
  else if (mook.checked || hidden.checked) tick(npc, true);
}

export const tick = (box, checked) => Object.assign(box, { checked, indeterminate: false });

// Returns the sheet with its flags set from the checkboxes. A flag that already agrees with them is left unchanged.
export function flagged(sheet, boxes) {
  const result = { ...sheet };
  for (const flag of ["mook", "hidden"]) {
    if (boxes[flag].checked !== hasFlag(sheet, flag)) result[flag] = boxes[flag].checked || undefined;
  }
  if (boxes.npc.checked !== hasFlag(result, "npc")) result.npc = boxes.npc.checked || undefined;
  if (result.npc === false && hasFlag(result, "npc")) result.npc = undefined;
  return result;
}
