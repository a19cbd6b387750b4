/** Turns a join into a cheaper one with the same result, before it is planned. Not API. */
@NullMarked
package io.lanework.joins.internal.rewrite;

import org.jspecify.annotations.NullMarked;
