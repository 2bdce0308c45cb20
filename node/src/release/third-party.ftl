The libraries in lib/, with the licences that their makers declare.
<#list dependencyMap as entry>
<#assign library = entry.getKey()/>

${library.artifactId}-${library.version} (${library.groupId})<#if library.url??>, ${library.url}</#if>
<#list library.licenses as licence>
  ${licence.name!"See"}<#if licence.url??>, ${licence.url}</#if>
</#list>
</#list>
