// Notices about the connection. Each dialog repeats them, since it covers the page.

const notices = { write: "", view: "" };

export const noticeText = () => Object.values(notices).filter(Boolean).join(" ");

export function setNotice(about, text) {
  if (notices[about] === text) return;
  notices[about] = text;
  for (const element of document.querySelectorAll(".notice")) element.textContent = noticeText();
  // On a phone, the controls stick just below the notice.
  document.body.style.setProperty("--notice", `${document.getElementById("notice").offsetHeight}px`);
  document.body.classList.toggle("stale", Boolean(notices.view));
}
