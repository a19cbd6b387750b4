/** Reads Arrow Java's vectors and readers, and makes up for their quirks. */
@NullMarked
package io.lanework.arrow.internal.vector;

import org.jspecify.annotations.NullMarked;
