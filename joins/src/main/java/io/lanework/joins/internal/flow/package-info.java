/** What passes between the stages. Not API. */
@NullMarked
package io.lanework.joins.internal.flow;

import org.jspecify.annotations.NullMarked;
