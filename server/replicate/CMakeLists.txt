detent_layer(replicate SOURCES budget.c compact_format.c feed.c interest.c links.c plain_format.c publisher.c PUBLIC sim)
