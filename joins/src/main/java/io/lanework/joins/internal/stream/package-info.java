/** The no-partition join, taken apart so that the caller feeds both sides a batch at a time. */
@NullMarked
package io.lanework.joins.internal.stream;

import org.jspecify.annotations.NullMarked;
