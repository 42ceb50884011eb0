numerator:
  sequences:
    link:
      pattern: "{seq:8}"
      alphabet: base62
      # The demo key is public, so anyone can compute its codes. Set LINK_KEY before the first link is made.
      scramble-key: "${LINK_KEY:demo-link-key-not-for-production}"

shop:
  links:
    domains: [127.0.0.1, localhost]
