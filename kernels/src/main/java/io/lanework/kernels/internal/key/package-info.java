/** Keys as integers: how values become words that are equal and ordered as they are, and tuples of such a word and a payload. */
@NullMarked
package io.lanework.kernels.internal.key;

import org.jspecify.annotations.NullMarked;
