dejamip_module(reformulate USES model LIBRARIES ${METIS_LIBRARY})
