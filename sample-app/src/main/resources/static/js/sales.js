import { byId, call, copyOf, fill, onSubmit, poll, slot } from './page.js';

const money = cents => (cents / 100).toLocaleString('en', { style: 'currency', currency: 'EUR' });

function clock(millis) {
  const seconds = Math.max(0, Math.ceil(millis / 1000));
  const parts = [seconds / 3600, seconds / 60 % 60, seconds % 60];
  return parts.map(part => String(Math.floor(part)).padStart(2, '0')).join(':');
}

/** Looks for new sales now and then. Only a single sale's route is quick enough to ask each second. */
export function watchSales() {
  const shown = new Set();
  poll(15_000, async () => {
    for (const sale of await call('GET', '/api/sales')) {
      if (sale.phase !== 'OVER' && !shown.has(sale.id)) {
        shown.add(sale.id);
        showSale(sale);
      }
    }
    byId('no-sales').hidden = shown.size > 0;
  });
}

function showSale(sale) {
  const row = fill(copyOf('sale'), { item: sale.item, price: money(sale.priceCents) });
  const form = row.querySelector('form');
  form.quantity.max = sale.limitPerBuyer;
  onSubmit(form, 'sales', async ({ quantity }) => {
    showPurchase(await call('POST', `/api/sales/${sale.id}/purchases`, { code: sale.code, quantity: Number(quantity) }));
  });
  draw();
  byId('sale-list').append(row);
  poll(500, async () => {
    if (document.hidden) return false;
    sale = await call('GET', `/api/sales/${sale.id}`);
    draw();
    return sale.phase === 'OVER';
  });

  // The countdown follows the shop's clock, as the visitor's may be wrong.
  function draw() {
    const until = instant => clock(Date.parse(instant) - Date.parse(sale.now));
    const countdown = {
      UPCOMING: `Starts in ${until(sale.startsAt)}`,
      OPEN: `Ends in ${until(sale.endsAt)}`,
      OVER: 'Over',
      SUSPENDED: 'Suspended',
    }[sale.phase];
    fill(row, { countdown, stock: `${sale.left} of ${sale.stock} left, at most ${sale.limitPerBuyer} each` });
    Object.assign(row.querySelector('progress'), { max: sale.stock, value: sale.left });
    form.querySelector('button').disabled = sale.phase !== 'OPEN' || sale.left === 0;
  }
}

export async function showPurchases(caller) {
  byId('purchase-list').replaceChildren();
  if (caller) (await call('GET', '/api/purchases')).reverse().forEach(showPurchase);
}

function showPurchase(order) {
  const path = `/api/purchases/${order.number}`;
  const row = fill(copyOf('purchase'), { number: order.number });
  const form = row.querySelector('form');
  const settled = () => order.status === 'PAID' || order.status === 'CLOSED';
  onSubmit(form, 'sales', async ({ address }) => {
    await call('PUT', `${path}/address`, { address });
    draw(await call('POST', `${path}/payment`));
  });
  draw(order);
  byId('purchase-list').prepend(row);
  poll(1000, async () => {
    if (settled() || !row.isConnected) return true;
    const latest = await call('GET', path);
    // An answer that the payment overtook is out of date.
    if (!settled()) draw(latest);
    return false;
  });

  function draw(latest) {
    order = latest;
    const state = order.status.toLowerCase();
    const total = `${order.quantity} for ${money(order.totalCents)}`;
    const summary = {
      preparing: 'Your order is being prepared.',
      payable: `${total}. Pay by ${new Date(order.payBy).toLocaleTimeString('en', { timeStyle: 'short' })}.`,
      paid: `${total}, on the way to ${order.address}`,
      closed: `${total}. It was not paid in time.`,
    }[state];
    fill(row, { state, summary });
    slot(row, 'state').dataset.state = state;
    form.hidden = state !== 'payable';
  }
}
