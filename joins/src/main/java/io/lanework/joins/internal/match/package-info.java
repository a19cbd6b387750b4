/**
 * The second stage: the join algorithms, which find pairs of rows with equal keys. Here a key is always a normalized one: an int
 * or a long. This package knows nothing of join kinds. Not API.
 */
@NullMarked
package io.lanework.joins.internal.match;

import org.jspecify.annotations.NullMarked;
