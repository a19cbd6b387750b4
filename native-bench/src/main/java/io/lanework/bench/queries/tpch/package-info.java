/**
 * Queries derived from TPC-H. Each plan says what its SQL says, an operator at a time and with no loop over rows. It
 * restricts each table by its own predicates, and starts with the joins that leave the fewest rows.
 *
 * <p>A decimal is held as its digits, so money is in cents and a rate in percent. A date is in days since 1970.
 */
@NullMarked
package io.lanework.bench.queries.tpch;

import org.jspecify.annotations.NullMarked;
