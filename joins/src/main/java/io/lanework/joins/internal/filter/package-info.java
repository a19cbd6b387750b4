/** The third stage: confirms keys and applies residuals. Not API. */
@NullMarked
package io.lanework.joins.internal.filter;

import org.jspecify.annotations.NullMarked;
