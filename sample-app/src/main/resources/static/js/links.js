import { byId, call, copyOf, fill, onSubmit } from './page.js';

onSubmit(byId('shorten'), 'links', async ({ url, caption }) => {
  byId('link-list').prepend(rowOf(await call('POST', '/api/links', { url, title: caption })));
});

export async function showLinks(caller) {
  byId('link-list').replaceChildren();
  if (caller) byId('link-list').append(...(await call('GET', '/api/links')).map(rowOf));
}

function rowOf(link) {
  const row = fill(copyOf('link'), { title: link.title, short: link.shortUrl.replace(/^https?:\/\//, ''), url: link.url });
  row.querySelector('a').href = link.shortUrl;
  return row;
}
