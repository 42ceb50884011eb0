/** Short links, stored twice: by code for redirects, and by account for their owners' lists. */
@NullMarked
package dev.numerator.sample.link;

import org.jspecify.annotations.NullMarked;
