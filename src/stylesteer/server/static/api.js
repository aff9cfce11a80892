// Requests to the server that sent this page. Every error has a message for the user.

export const secret = { token: "" };

function lost() {
  throw new Error("The server cannot be reached. Is it still running?");
}

async function request(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  // A header holds bytes, and the server reads them as UTF-8.
  if (secret.token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(secret.token))}`;
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`api/${path}`, { ...options, headers, signal }).catch(lost);
  if (response.ok) return response;
  if (response.status === 401) {
    dispatchEvent(new Event("locked"));
    throw new Error(secret.token ? "That is not this server's token. Enter the right one." : "Enter this server's token.");
  }
  const refusal = await response.json().catch(() => null); // A proxy answers in HTML.
  throw new Error(refusal?.detail ?? `The server did not take the request (error ${response.status}). Try again soon.`);
}

export async function ask(path, body, signal) {
  return (await request(path, body, signal)).json().catch(lost);
}

// Each line of JSON, as it arrives.
export async function* listen(path, body, signal) {
  const reader = (await request(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await reader.read().catch(lost)).done; ) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
