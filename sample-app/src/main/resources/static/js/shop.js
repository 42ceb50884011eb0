import './orders.js';
import { showLinks } from './links.js';
import { byId, call, onSubmit } from './page.js';
import { showPurchases, watchSales } from './sales.js';

async function show(caller) {
  byId('sign-in').hidden = Boolean(caller);
  byId('sign-out').hidden = !caller;
  byId('who').textContent = caller?.name ?? '';
  document.querySelectorAll('.error').forEach(error => error.replaceChildren());
  await Promise.all([showPurchases(caller), showLinks(caller)]);
}

onSubmit(byId('sign-in'), 'account', async fields => {
  const path = 'register' in fields ? '/api/accounts' : '/api/session';
  await show(await call('POST', path, { name: fields.account.trim(), password: fields.password }));
});

onSubmit(byId('sign-out'), 'account', async () => {
  await call('DELETE', '/api/session');
  await show(null);
});

// Without the profile full, this route does not exist.
const session = await call('GET', '/api/session').catch(failure => failure);
if (session.status === 404) {
  byId('more').hidden = false;
} else {
  document.querySelectorAll('[data-full]').forEach(part => part.hidden = false);
  watchSales();
  await show(session instanceof Error ? null : session);
}
