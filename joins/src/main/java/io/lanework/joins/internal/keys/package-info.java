/** The first stage: turns the key columns of a side into one normalized key a row, and sets null rows aside. Not API. */
@NullMarked
package io.lanework.joins.internal.keys;

import org.jspecify.annotations.NullMarked;
