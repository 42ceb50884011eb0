package dev.numerator.sample.link;

import java.util.List;

/** The one message that both sides consume. */
record Changes(List<Link> links) {}
