/** Chooses how to run a join, and says why. Not API. */
@NullMarked
package io.lanework.joins.internal.plan;

import org.jspecify.annotations.NullMarked;
