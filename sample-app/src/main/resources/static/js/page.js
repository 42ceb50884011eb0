// What all parts of the page share. Text reaches the page only through textContent.

export const byId = id => document.getElementById(id);

/** Calls a route. A refusal is thrown with the problem's detail as its message, and its status. */
export async function call(method, path, body) {
  const response = await fetch(path, {
    method,
    headers: {
      'Content-Type': 'application/json',
      'X-XSRF-TOKEN': document.cookie.match(/(?:^|; )XSRF-TOKEN=([^;]*)/)?.[1] ?? '',
    },
    body: JSON.stringify(body),
  }).catch(() => {
    throw new Error('The shop did not answer. Try again.');
  });
  const answer = await response.json().catch(() => null);
  if (!response.ok) {
    throw Object.assign(new Error(answer?.detail ?? `The shop answered ${response.status}.`), { status: response.status });
  }
  return answer;
}

export const copyOf = template => byId(template).content.firstElementChild.cloneNode(true);

export const slot = (element, name) => element.querySelector(`[data-slot="${name}"]`);

export function fill(element, texts) {
  for (const [name, text] of Object.entries(texts)) {
    if (slot(element, name).textContent !== text) slot(element, name).textContent = text;
  }
  return element;
}

/** Runs the action for a form, one submission at a time, and shows a failure in the given part of the page. */
export function onSubmit(form, part, action) {
  const error = byId(part).querySelector('.error');
  form.addEventListener('submit', async event => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = 'true';
    error.textContent = '';
    try {
      await action(Object.fromEntries(new FormData(form, event.submitter)));
      form.reset();
    } catch (failure) {
      error.textContent = failure.message;
    } finally {
      form.ariaBusy = null;
    }
  });
}

/** Repeats a step until it returns true. A step that fails is tried again. */
export async function poll(millis, step) {
  while (!(await step().catch(console.warn))) {
    await new Promise(resolve => setTimeout(resolve, millis));
  }
}
