// What the page remembers over a reload or Back. It is in sessionStorage, which only this tab can
// read, and only on this server's pages. The token is not in it.

const KEY = `stylesteer ${location.pathname}`;

function stored() {
  try {
    return sessionStorage.getItem(KEY);
  } catch {
    return null; // The storage is switched off.
  }
}

let [saved, unsaved, forgotten] = [stored(), false, false];
export const kept = JSON.parse(saved) ?? {};

// Call it after any change to `kept`.
export function keep() {
  if (forgotten) return;
  try {
    const text = JSON.stringify(kept);
    sessionStorage.setItem(KEY, text);
    [saved, unsaved] = [text, false];
  } catch {
    unsaved = true; // The storage is full, or switched off.
  }
}

export function forget() {
  [forgotten, unsaved] = [true, false];
  if (stored()) sessionStorage.removeItem(KEY);
  location.reload();
}

addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault(); // The browser then asks before it leaves.
});
// Back may wake an earlier visit to this page, which would overwrite the work done since.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && stored() !== saved) location.reload();
});
