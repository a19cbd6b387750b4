/** How rows become groups. Each worker has an {@code Aggregator}, which adds rows to its {@code GroupTable}. When that outgrows the cache or its
 * share of the memory, its groups are {@code SetAside} by partition; and so are the next rows themselves, if grouping did not
 * reduce them. At the end the tables are merged, or else each partition goes through an aggregator of its own. */
@NullMarked
package io.lanework.aggregate.internal;

import org.jspecify.annotations.NullMarked;
