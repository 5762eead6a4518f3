"""Run by Alembic, on the connection and in the transaction that the Store has opened."""

from alembic import context

from sportsrank.storage.schema import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
context.run_migrations()
