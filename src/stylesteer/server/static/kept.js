// What the page remembers over a reload or Back, and no longer than its tab lives.
//
// A browser writes sessionStorage to disk, where it outlasts the tab. It keeps window.name only in
// memory, but shows it to the next site in the tab. So the name holds random bytes, and the storage
// holds the data XORed with them. Either alone says nothing.

const KEY = `stylesteer ${location.pathname}`;
const MOST_RANDOM = 65536; // bytes that a browser gives at once

const encoded = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
const decoded = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const mixed = (bytes, pad) => bytes.map((byte, place) => byte ^ pad[place]);

function read() {
  try {
    return JSON.parse(new TextDecoder().decode(mixed(decoded(sessionStorage.getItem(KEY)), decoded(window.name))));
  } catch {
    return {}; // a new tab
  }
}

export const kept = read();
let [timer, unsaved] = [null, false];

function write() {
  clearTimeout(timer);
  timer = null;
  const bytes = new TextEncoder().encode(JSON.stringify(kept));
  const pad = new Uint8Array(bytes.length);
  for (let start = 0; start < pad.length; start += MOST_RANDOM) crypto.getRandomValues(pad.subarray(start, start + MOST_RANDOM));
  try {
    sessionStorage.setItem(KEY, encoded(mixed(bytes, pad)));
    window.name = encoded(pad);
    unsaved = false;
  } catch {
    unsaved = true; // The storage is full, or switched off.
  }
}

// Call it after any change to `kept`.
export function keep() {
  timer ??= setTimeout(write, 300);
}

addEventListener("beforeunload", (event) => {
  if (timer) write();
  if (unsaved) event.preventDefault(); // The browser then asks before it leaves.
});
