// Requests to the server that sent this page.

export const secret = { token: "" };

export class Refusal extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

async function request(path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  if (secret.token) headers.Authorization = `Bearer ${secret.token}`;
  const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
  const response = await fetch(`api/${path}`, { ...options, headers, signal });
  if (!response.ok) throw new Refusal(response.status, (await response.json()).detail);
  return response;
}

export async function ask(path, body, signal) {
  return (await request(path, body, signal)).json();
}

// Each line of JSON, as it arrives.
export async function* listen(path, body, signal) {
  const reader = (await request(path, body, signal)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
