// What is wrong with the connection. It shows on the page and in every dialog, since a dialog covers the page.

const notices = { write: "", view: "" };

export const noticeText = () => Object.values(notices).filter(Boolean).join(" ");

export function setNotice(about, text) {
  if (notices[about] === text) return;
  notices[about] = text;
  for (const element of document.querySelectorAll(".notice")) element.textContent = noticeText();
  document.body.classList.toggle("stale", Boolean(notices.view));
}
