/**
 * The match stage for inequalities: range joins and as-of joins.
 *
 * <p>{@link KeyIds} numbers the keys, and a {@link Bound} turns each inequality into one form: a build row passes if its
 * <em>code</em> is at most the probe row's <em>limit</em>. All else works on those ints and longs, whatever the types.
 */
@NullMarked
package io.lanework.joins.internal.inequality;

import org.jspecify.annotations.NullMarked;
