"""The joint network of Mensio 2018, "Deep Semantic Learning for Conversational Agents", after Liu and Lane 2016."""
