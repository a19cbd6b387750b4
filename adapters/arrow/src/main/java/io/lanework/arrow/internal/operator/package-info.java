/** Translates a filter, a comparison or a grouping of named columns into the core's terms, and its result back. */
@NullMarked
package io.lanework.arrow.internal.operator;

import org.jspecify.annotations.NullMarked;
