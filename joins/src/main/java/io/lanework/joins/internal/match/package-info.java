/** The second stage: finds pairs of rows with equal keys. It knows nothing of join kinds. Not API. */
@NullMarked
package io.lanework.joins.internal.match;

import org.jspecify.annotations.NullMarked;
