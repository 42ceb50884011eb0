spring.main.banner-mode: off

numerator:
  sequences:
    padded: { pattern: "{seq:12}" }
    dated: { pattern: "ORD-{date:yyyyMMdd}-{seq:12}" }
    tenant: { pattern: "INV-{tenant}-{date:yyyyMMdd}-{seq:12}" }
    invoice: { pattern: "INV-{tenant}-{date:yyyy}-{seq:5}" }
