// Numbers and names, in words.

const ABBREVIATIONS = /^(st|dx|ma|npc)$/;
const TERMINAL_ONLY = /^(wounds|fork|verify)\b/;
// Quoted text, which is the user's own; a `command`; a --flag.
const COMMAND_LINE = /(?<!\w)'[^']*'|`([^`]+)`|(?<![\w-])--([a-z][a-z-]*)/g;

export const plain = (name) => name.replaceAll(/[-_]/g, " ");

export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const labelOf = (key) => (ABBREVIATIONS.test(key) ? key.toUpperCase() : capital(plain(key)));

export const count = (number, one, many = `${one}s`) => `${number} ${number === 1 ? one : many}`;

// The ledger names a field by its flag, and a command in backticks. Here each is called what its label says.
export function inPageWords(text) {
  return text.replaceAll(COMMAND_LINE, (whole, command, flag) => {
    if (flag) return labelOf(flag);
    if (!command || TERMINAL_ONLY.test(command)) return whole;
    return capital(inPageWords(command.replace(" --", ", --")));
  });
}

export function explained(error) {
  if (error.status === 412) return "Nothing was recorded, since someone else has written meanwhile. Look again first.";
  return capital(inPageWords(error.message));
}

export function duration(seconds, mostUnits = 4) {
  const amounts = { d: seconds / 86400, h: (seconds / 3600) % 24, m: (seconds / 60) % 60, s: seconds % 60 };
  const parts = Object.entries(amounts)
    .filter(([, amount]) => amount >= 1)
    .slice(0, mostUnits);
  return parts.map(([unit, amount]) => Math.floor(amount) + unit).join(" ") || "0s";
}

// `start` is the date of the clock's zero, as a status gives it, or null.
export function moment(at, start) {
  if (!start) return `Day ${Math.floor(at / 86400) + 1} ${new Date((at % 86400) * 1000).toISOString().slice(11, 19)}`;
  const zero = Date.parse(`+${start.replace(" ", "T").padStart(21, "0")}Z`);
  return new Date(zero + at * 1000).toISOString().slice(0, -5).replace("T", " ").replace(/^\+0*/, "");
}
