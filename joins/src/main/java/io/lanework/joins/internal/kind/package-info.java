/** The fourth stage: turns partners into the rows of a join kind. It knows nothing of algorithms. Not API. */
@NullMarked
package io.lanework.joins.internal.kind;

import org.jspecify.annotations.NullMarked;
