import { byId, call, copyOf, fill, onSubmit, slot } from './page.js';

onSubmit(byId('place-order'), 'orders', async ({ item }) => {
  const order = await call('POST', '/api/orders', { item });
  const row = fill(copyOf('order'), { item: order.item, number: order.number });
  const form = row.querySelector('form');
  onSubmit(form, 'orders', async () => {
    const invoice = await call('POST', '/api/invoices', { orderId: order.id, shop: 'web' });
    fill(row, { invoice: invoice.number });
    slot(row, 'invoice').hidden = false;
    form.remove();
  });
  byId('order-list').prepend(row);
});
